"""The rules of «Тюрячка»."""
