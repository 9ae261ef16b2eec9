"""From a record and a file of responses to scores, feedback and item analysis."""
