"""One module for each problem: its network, its objective, and how a state reads as an answer."""
