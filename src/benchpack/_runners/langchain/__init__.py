"""LangChain agents on the gateway. Only `runner` may be imported without the extra."""
