kind: python
target: function.py:agent
system: "{{system}} Be hasty."
