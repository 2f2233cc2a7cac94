"""Signal processing on plain arrays: resampling, filtering and limiting."""
