"""The methods that give a category one branch for each value: purest-branch, ID3 and C4.5."""
