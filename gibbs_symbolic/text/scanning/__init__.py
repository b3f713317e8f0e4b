"""From text to tokens. Plain text and LaTeX have a scanner each, and give the same tokens to one grammar."""
