"""The chart editor. `edit` opens it; `draft` makes a first chart from a sound file."""

from rhythmlab.course.editor.desk import Editor, edit
from rhythmlab.music.drafting import draft

__all__ = ["Editor", "draft", "edit"]
