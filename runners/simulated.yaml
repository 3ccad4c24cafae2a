# yaml-language-server: $schema=../spec/runner.schema.json
kind: simulated
description: Simulated. Plays the solution, or the steps of --script, through the real tools.
