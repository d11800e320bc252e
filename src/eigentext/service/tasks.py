"""Every task. Importing a module declares its own."""

from eigentext.service import (
    alerting,
    assessing,
    exploring,
    matching,
    naming,
    reading,
    reviewing,
    searching,
    upkeep,
)
from eigentext.service.task import DECLARED

_MODULES = {
    "Search": searching,
    "Documents": reading,
    "Names and senses": naming,
    "Explore": exploring,
    "Review": reviewing,
    "Alerts": alerting,
    "Match": matching,
    "Assess": assessing,
    "Collection": upkeep,
}
TOPICS = {
    topic: [task for task in DECLARED if task.function.__module__ == module.__name__]
    for topic, module in _MODULES.items()
}
TASKS = {task.name: task for task in DECLARED}
