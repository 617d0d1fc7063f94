"""Marking a class's answers from the file that a form exports, for `numdeck mark` and /mark.

`files` reads the sheets, `layout` finds the header, `columns` and `questions` choose what to read,
`pupils` gathers the attempts, and `marks` scores them. `summary`, `report` and `gradebooks` are
what the teacher gets.
"""
