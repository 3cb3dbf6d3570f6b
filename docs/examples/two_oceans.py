"""Writes old.nc and new.nc, which differ by rounding, and by more along the edges of two halos."""

import netCDF4
import numpy as np

y, x = np.ogrid[:96, :128]
for name, is_new in (("old.nc", False), ("new.nc", True)):
    temperature = 280 + (x * y % 97) / 8 + y / 10
    salt = 35 + x / 100 + 0 * y
    if is_new:
        temperature[20:70, [31, 32, 95, 96]] += 0.002
        salt = salt + 100 - 100
    with netCDF4.Dataset(name, "w") as file:
        axes = file.createDimension("y", 96), file.createDimension("x", 128)
        for variable, values in (("depth", 50 * y + x), ("salt", salt), ("temp", temperature)):
            file.createVariable(variable, "f8", axes)[:] = values
