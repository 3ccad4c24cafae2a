"""Scorers that read English by word lists: citations, plan and recovered.

The 1.0.0 packs depend on these lists as they are. Do not extend them: a longer list moves
stored verdicts, and still does not understand the text.
"""
