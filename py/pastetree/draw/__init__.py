"""Trees and scores as SVG."""
