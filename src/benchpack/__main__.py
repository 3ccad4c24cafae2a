"""The `bench` command. It imports nothing before it can answer an interrupt."""

import signal
import sys

_INTERRUPTED = 130


def main() -> int:
    signal.signal(signal.SIGTERM, _as_ctrl_c)
    try:
        from benchpack._cli.app import script

        return script()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        if "--json" in sys.argv:
            print('{"error": "Interrupted.", "problems": []}')
        return _INTERRUPTED


def _as_ctrl_c(*_: object) -> None:
    """A polite kill, such as a cancelled CI job's."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # as in a shell's background job
        raise KeyboardInterrupt
    signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    raise SystemExit(main())
