"""From a quiz and a seed to stored papers: draw, solve, offer choices."""
