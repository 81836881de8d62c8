import pytest


@pytest.fixture
def spy(monkeypatch):
    """`spy(owner, name)` returns a list that collects the arguments of each call."""

    def watch(owner, name):
        calls, original = [], getattr(owner, name)

        def recorded(*arguments, **options):
            calls.append(arguments)
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, recorded)
        return calls

    return watch
