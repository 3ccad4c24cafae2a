"""The `answer` scorer: the typed fields of a case, compared exactly."""
