"""The notebook of the manual runs in a real kernel."""

import nbformat
from conftest import ROOT
from nbclient import NotebookClient

TOUR = ROOT / "docs/tour.ipynb"


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_notebook_is_stored_without_outputs():
    notebook = nbformat.read(TOUR, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(notebook))


def test_the_notebook_runs_and_shows_its_results(tmp_path, monkeypatch):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # the user's own settings stay out
        monkeypatch.setenv(variable, str(tmp_path / "settings"))
    notebook = nbformat.read(TOUR, as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    assert [output.output_type for output in outputs] == ["execute_result"] * 10
    theorem, dimensions, errors, _, pac, _, table, hunt, _, check = (o.data for o in outputs)
    assert "holds, for the finite steps only" in theorem["text/plain"]
    assert dimensions["text/plain"] == "{'natarajan': 2, 'ds': 2, 'littlestone': 2}"
    assert pac["text/plain"] == "{'any': 2, 'hard': 3}"
    assert check["text/plain"] == "'refuted'"
    for shown in (errors, table, hunt):
        assert "<svg" in shown["text/html"] or "image/svg" in shown["text/html"]
    assert (tmp_path / "tour.html").exists() and (tmp_path / "supplement.zip").exists()
