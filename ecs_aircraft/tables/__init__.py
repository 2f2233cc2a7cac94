"""Components as arrays: a table for each type, with a row for each entity and a column for each field.

Components stay the only truth. A guarded column is read from them again when its field has been assigned, and a
plain one whenever the game's code may have run (`Tables.touch`). It is converted only if it differs.
"""

from .join import Join
from .table import Table
from .world import Tables, deleted_entities

__all__ = ["Join", "Table", "Tables", "deleted_entities"]
