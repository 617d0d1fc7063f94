"""Marking a class's answers from the file that a form exports, for `numdeck mark` and /mark.

The work turns on one record, `layouts.Attempt`: a pupil's attempt at a question. `marks` runs the
steps in turn:

- `files` reads the sheets, and `table` finds the header, which `headers` reads.
- `layouts` has a reader for each shape of export, and each reader gives attempts.
- `questions` keeps the game's questions, and `wording` reads their text. `puzzles` settles each
  one's hand and target from that and the teacher's `choices`, and `doubts` checks any guess.
- `register` says whose the rows are, `submissions` which were finished, and `pupils` which count.

`summary`, `report` and `gradebooks` are what the teacher gets.
"""
