"""A rules file into a `Rulebook`, or into all of its faults at once.

`book.read_rulebook` is the way in, and raises `faults.Faulty`. Under it `text` decodes the file,
`outline` has YAML read it, and `syntax` says in plain words why YAML would not. `sheet` and `rolls`
read the sections through `fields`, and `formulas` reads what is in them.
"""
