from littlefox.core import hashing
from littlefox.studies.noise.classifiers import CLASSIFIERS


def test_an_implementation_hash_follows_the_libraries_that_it_imports(monkeypatch):
    def hash_with_upgraded(library):
        monkeypatch.setattr(hashing, "version", lambda name: "2" if name == library else "1")
        return hashing.hash_implementation.__wrapped__(type(CLASSIFIERS["logistic"]))

    assert hash_with_upgraded("scikit-learn") != hash_with_upgraded(None) == hash_with_upgraded("torch")


def test_an_implementation_hash_follows_imported_modules(monkeypatch):
    def compute_hash(name):
        return hashing.hash_implementation.__wrapped__(type(CLASSIFIERS[name]))

    before = compute_hash("xgboost"), compute_hash("logistic")
    read_bytes = hashing.Path.read_bytes
    monkeypatch.setattr(
        hashing.Path, "read_bytes", lambda path: read_bytes(path) + b"#" * (path.stem == "tree_impacts")
    )
    assert compute_hash("xgboost") != before[0]
    assert compute_hash("logistic") == before[1]
