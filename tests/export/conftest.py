import pytest


@pytest.fixture
def both_forms(fp32):
    """A trained folder's export in some precision, and the torch model itself."""

    def load(kind, trained, precision):
        kind.export(trained, folder := trained.with_name(precision), precision)
        return kind.load_export(folder), kind.load(trained)

    return load
