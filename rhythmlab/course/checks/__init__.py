"""The checks of the short exercises: a file for each notebook. `course.catalogue` finds them."""
