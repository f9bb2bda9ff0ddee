"""Sloppily typed Russian into arguments. Pure, and ignorant of any rule system.

A command's parser reads `words.Words` (in any order: `slots.fill`) against a
`vocabulary.Vocabulary` or a `names.Cast`, and fails with `errors.Invalid` or `errors.Ambiguous`.
`invocation` finds the command in a message; `dice` and `sheets` read free dice and pasted sheets.
"""
