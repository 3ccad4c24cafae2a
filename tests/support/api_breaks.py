"""How a later `describe_api()` would break a program written against an earlier one."""

from math import inf

from support.public_api import UNSTATED

_POSITIONAL = ("positional_only", "positional_or_keyword")
_VARIADIC = ("var_positional", "var_keyword")


def api_breaks(old, new):
    for name, was, now in _pairs(old["names"], new["names"]):
        yield from _member(name, was, now)
        if now and was["kind"] == now["kind"] == "class":
            yield from _class(name, name, name, old["classes"], new["classes"], set())
    for name, was, now in _pairs(old["commands"], new["commands"]):
        yield from _command(name, was, now) if now else [f"{name} is gone"]
    for name, was, now in _pairs(old["pytest"]["settings"], new["pytest"]["settings"]):
        if was != now:
            yield f"pytest's {name} was {was}, and is {now}"
    yield from _lost("pytest's fixtures", old["pytest"]["fixtures"], new["pytest"]["fixtures"])
    for key in ("entry_points", "plugin_groups", "environment"):
        yield from _lost(key, old[key], new[key])


def _pairs(old, new):
    return [(name, was, new.get(name)) for name, was in old.items()]


def _lost(place, old, new):
    return [f"{place}: {each} is gone" for each in old if each not in new]


def _changed(place, key, old, new):
    if key in old and old[key] not in (UNSTATED, new.get(key)):
        yield f"{place}: its {key} was {old[key]}, and is {new.get(key, 'gone')}"


def _member(place, old, new):
    if new is None:
        yield f"{place} is gone"
        return
    yield from _changed(place, "kind", old, new)
    yield from _changed(place, "value", old, new)
    if "parameters" in old and "parameters" in new:
        yield from _parameters(place, old["parameters"], new["parameters"])


def _parameters(place, old, new):
    by_name = {each["name"]: each for each in new}
    positions = [each["name"] for each in new if each["kind"] in _POSITIONAL]
    for position, was in enumerate(old):
        name, now = was["name"], by_name.get(was["name"])
        if was["kind"] in _VARIADIC:
            yield from _lost(place, [was["kind"]], [each["kind"] for each in new])
        elif now is None:
            yield f"{place}: {name} is gone"
        elif now["kind"] not in (was["kind"], "positional_or_keyword"):
            yield f"{place}: {name} has become {now['kind']}"
        elif was["kind"] in _POSITIONAL and positions.index(name) != position:
            yield f"{place}: {name} has moved"
        elif "default" in was and "default" not in now:
            yield f"{place}: {name} has become required"
        else:
            yield from _changed(f"{place}: {name}", "default", was, now)
    known = {each["name"] for each in old}
    takes_any_number = any(each["kind"] == "var_positional" for each in old)
    for now in new:
        if now["name"] in known or now["kind"] in _VARIADIC:
            continue
        if "default" not in now:
            yield f"{place}: {now['name']} is new and required"
        elif takes_any_number and now["kind"] in _POSITIONAL:
            yield f"{place}: {now['name']} takes what went to *args"


def _class(place, old_name, new_name, old_classes, new_classes, seen):
    """A class that is not exported is known by what leads to it, so its name may change."""
    if (old_name, new_name) in seen:
        return
    seen = seen | {(old_name, new_name)}
    old, new = old_classes[old_name], new_classes[new_name]
    yield from _lost(f"{place}'s bases", old["bases"], new["bases"])
    yield from _changed(place, "unpacks_as", old, new)
    if "constructor" in old and "constructor" not in new:
        yield f"{place} can no longer be built"
    elif "constructor" in old:
        yield from _parameters(f"{place}()", old["constructor"], new["constructor"])
        for name in sorted(set(new["abstract"]) - set(old["abstract"])):
            yield f"{place}: subclasses must now define {name}"
    for name, was, now in _pairs(old["members"], new["members"]):
        member = f"{place}.{name}"
        yield from _member(member, was, now)
        for reached in was.get("classes", []) if now else ():
            offered = now.get("classes", [])
            tried = [
                list(_class(member, reached, each, old_classes, new_classes, seen))
                for each in ([reached] if reached in offered else offered)
            ]
            yield from min(tried, key=len, default=[f"{member} no longer has a {reached}"])


def _command(place, old, new):
    yield from _lost(place, old["help"], new["help"])
    yield from _lost(place, old["options"], new["options"])
    for flag, was, now in _pairs(old["options"], new["options"]):
        if now:
            yield from _input(f"{place} {flag}", was, now)
            if now["same_as"] != new["options"].get(was["same_as"], now)["same_as"]:
                yield f"{place} {flag} no longer means {was['same_as']}"
    names = [[each["name"] for each in side["arguments"]] for side in (old, new)]
    if names[1][: len(names[0])] != names[0]:
        yield f"{place}: its arguments were {names[0]}, and are {names[1]}"
    for was, now in zip(old["arguments"], new["arguments"], strict=False):
        yield from _input(f"{place} {was['name']}", was, now)
    added = {flag: now for flag, now in new["options"].items() if flag not in old["options"]}
    added |= {each["name"]: each for each in new["arguments"][len(old["arguments"]) :]}
    for name, now in added.items():
        if "default" not in now:
            yield f"{place}: {name} is new and required"


def _input(place, old, new):
    yield from _changed(place, "default", old, new)
    yield from _lost(place, old["environment"], new["environment"])
    if old["type"] == "bool" or new["type"] not in ("str", "Path"):  # those take anything
        yield from _changed(place, "type", old, new)
    if "choices" in new:
        yield from _lost(place, old.get("choices", ()), new["choices"])
    if old["repeatable"] and not new["repeatable"]:
        yield f"{place} can no longer be repeated"
    if new.get("min", -inf) > old.get("min", -inf) or new.get("max", inf) < old.get("max", inf):
        yield f"{place} takes a narrower range"
