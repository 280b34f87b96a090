"""Advice on winning: the questions, the studies that answer them, and the reasons."""
