kind: raw
context: {policy: summarization, trigger_tokens: 400, keep_messages: 2, summary_model: summariser}
