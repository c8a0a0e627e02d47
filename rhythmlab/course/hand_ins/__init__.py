"""A student's work as one file: packing it, bringing it back, and grading a class's."""
