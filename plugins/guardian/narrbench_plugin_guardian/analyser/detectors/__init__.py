"""One module for each detector id. Each has `ID` and `detect(manuscript)`."""
