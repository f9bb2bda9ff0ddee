"""Stakes: a d100 against the size of the bet, and rerolls that the sheet pays for."""
