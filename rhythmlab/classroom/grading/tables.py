"""The marks as CSV: the teacher's own table, and the file that Moodle or Canvas imports."""

import re
from dataclasses import dataclass
from unicodedata import category

from rhythmlab.classroom.grading.assignment import Assignment
from rhythmlab.classroom.grading.owners import is_named
from rhythmlab.classroom.grading.roster import Roster, Student
from rhythmlab.classroom.grading.submissions import Platform
from rhythmlab.files.tables import write_table

_SIS = ("SIS User ID", "SIS Login ID", "Section")


@dataclass(frozen=True)
class Gradebook:
    """A class's marks for one assignment."""

    students: list[Student]
    assignment: Assignment
    roster: Roster
    title: str

    def table(self) -> bytes:
        """A row for each student, and a column for each exercise."""
        exercises = self.assignment.exercises.values()
        header = ["id", "student", "file", "downloaded", "passed", "points", "out_of", "problem"]
        header += [f"{one.number} {one.name}" for one in exercises]
        rows = []
        for student in self.students:
            statuses = [student.outcome(one.name).status for one in exercises]
            files = "; ".join(marks.submission.label for marks in student.work)
            made_at = max((marks.made_at for marks in student.work), default="")
            points = [number(student.points(self.assignment)), number(self.assignment.points)]
            problem = "; ".join([*student.notes, *student.problems])
            who = map(printable, (student.id, student.name, files, made_at))
            rows.append([*who, statuses.count("passed"), *points, printable(problem), *statuses])
        first = 0 if any(student.id for student in self.students) else 1
        return write_table(header[first:], [row[first:] for row in rows])

    def to_import(self, platform: Platform) -> bytes:
        """The marks of the students whom `platform` knows, scaled to its own points."""
        is_all_placed = all(student.is_certain for student in self.students)
        out_of = self.out_of(platform) or self.assignment.points
        scale = out_of / self.assignment.points if self.assignment.points else 0
        rows = []
        for student in self.students:
            id, points = self.id_on(platform, student), student.points(self.assignment)
            # Until all work has found its student, nobody gets a 0 for sending nothing.
            if not id or points is None or not (student.work or is_all_placed):
                continue
            name, grade, cells = printable(student.name), number(points * scale), student.cells
            if platform == "Moodle":  # It skips a row whose grade has changed since this date.
                date = cells.get("last modified (grade)", "").strip("-")
                rows.append([f"Participant {id}", name, grade, date])
            else:
                rows.append([name, id, *(cells.get(one.lower(), "") for one in _SIS), grade])
        if platform == "Moodle":
            return write_table(["Identifier", "Full name", "Grade", "Last modified (grade)"], rows)
        heading = self.title + self._canvas_number()
        possible = ["Points Possible", "", "", "", "", number(out_of)]
        return write_table(["Student", "ID", *_SIS, heading], [possible, *rows])

    def out_of(self, platform: Platform) -> float | None:
        """What the platform's assignment is out of, if the roster tells."""
        canvas_column = self.title.strip().lower() + self._canvas_number()
        return self.roster.points_possible.get("grade" if platform == "Moodle" else canvas_column)

    def id_on(self, platform: Platform, student: Student) -> str:
        """The platform's number for a student, or "" if it is not known."""
        if self.roster.platform == platform:
            return re.sub(r"\D", "", student.id)
        for sent in (marks.submission for marks in student.work):
            # Moodle's number may be a group's, unless a roster shows that its name is a person's.
            is_a_person = bool(student.cells) and is_named(student, sent.name)
            if sent.platform == platform and (platform == "Canvas" or is_a_person):
                return sent.id
        return ""

    def _canvas_number(self) -> str:
        """What follows the title in the roster's column for it, such as " (123)", or ""."""
        for column in self.roster.students[0].cells if self.roster.students else ():
            found = re.fullmatch(re.escape(self.title.strip().lower()) + r"( \(\d+\))", column)
            if found:
                return found[1]
        return ""


def number(points: float | None) -> float | None:
    """Points to two decimals, and with none if they are whole."""
    if points is None:
        return None
    return int(points) if float(points).is_integer() else round(points, 2)


def printable(text: object) -> str:
    """Spaces of any width stay, so that a file's name can be copied to the roster."""
    return "".join(c if c.isprintable() or category(c) == "Zs" else "?" for c in str(text))
