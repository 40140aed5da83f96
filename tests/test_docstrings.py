"""Every public function has an example, and the example runs as it is written."""

import doctest
import importlib
import inspect
import pkgutil
import re

import pytest

import rstyle as rs

FUNCTIONS = [name for name in [*rs.__all__, "df", "dt"] if not name.startswith("RStyle")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_example(name):
    text = inspect.getdoc(getattr(rs, name))
    examples = "".join(re.findall(r"(?:>>>|\.\.\.) .*", text))
    mentioned = set(re.findall(r"\w+", examples)) & set(FUNCTIONS)
    variables = {own: getattr(rs, own) for own in mentioned}
    example = doctest.DocTestParser().get_doctest(text, variables, name, None, None)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, attempted = runner.run(example)
    assert attempted
    assert not failed


def test_every_signature_can_be_shown_by_help():
    modules = [own.name for own in pkgutil.walk_packages(rs.__path__, "rstyle.")]
    n_checked = 0
    for module in map(importlib.import_module, set(modules) - {"rstyle.__main__"}):
        for member in list(vars(module).values()):
            for own in list(vars(member).values()) if inspect.isclass(member) else [member]:
                if inspect.isfunction(own) and own.__module__ == module.__name__:
                    n_checked += bool(inspect.signature(own))
    assert n_checked > len(FUNCTIONS)
