"""Plotly figures, shared by the dashboard and the reports. Each is plain JSON, so drawing one imports nothing."""
