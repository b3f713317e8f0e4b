"""Run the notebooks and store their output: ``python notebooks/refresh.py [NOTEBOOK...]``."""

import os
import sys
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parent.glob("*.ipynb"))


def executed(path: Path) -> nbformat.NotebookNode:
    """The notebook with fresh output, and with nothing that depends on the machine or the hour."""
    notebook = nbformat.read(path, as_version=4)
    # With no folder of kernels to search, the kernel is this Python's own.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto")
    client = NotebookClient(notebook, km=kernel, timeout=300, record_timing=False, coalesce_streams=True)
    client.execute(cleanup_kc=True, cwd=str(path.parent), env=os.environ | {"TQDM_DISABLE": "1"})
    notebook.metadata.language_info = {"name": "python"}
    return notebook


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or NOTEBOOKS:
        nbformat.write(executed(path), path)
        print(path.name)
