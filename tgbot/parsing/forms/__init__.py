"""A character's form, however it is laid out, into a name, facts and a description.

A system lists its `fields.Field`s and calls `reader.read_form`. On the way, `layout` takes the
markup and ornaments off the lines, `grids` turns tables upright, `pieces` cuts each into labels and
values, `values` reads numbers and choices, and `outline` joins a value to the label above it. Then
`name_finder`, `lists` and `stories` tell the reader what is the name, and where a list or a
description ends. Last, `doubts` picks out the lines of the description that the card should warn
of.
"""
