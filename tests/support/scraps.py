"""Random text for Hypothesis to put between the pieces that mean something."""

from hypothesis import strategies as st

# The default alphabet is the same, and takes two seconds to work out in a fresh clone.
SCRAPS = st.text(st.characters(exclude_categories=("Cs",)), max_size=3)
