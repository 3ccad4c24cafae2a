# yaml-language-server: $schema=../spec/runner.schema.json
kind: idle
description: Simulated. Does nothing and says nothing, so a sound case fails it.
