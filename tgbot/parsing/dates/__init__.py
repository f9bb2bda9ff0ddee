"""Moments on the calendar as people write them: «до пт», «31.12 23:59», «через пару дней».

`phrase` cuts the words into parts, `days` and `hours` say what those may mean, and `reading`
puts them together. Start with `reading.read_moment` and `reading.trailing_moment`.
"""
