kind: command
command: ["{{python}}", -S, program.py]
system: "{{system}} You are a program."
