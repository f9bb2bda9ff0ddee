"""The commands, cards and wording of «Тюрячка»."""
