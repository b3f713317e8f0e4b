import gc


def pytest_collection_finish():
    """What is loaded by now stays to the end, so the garbage collector need not walk it again and again."""
    gc.freeze()
