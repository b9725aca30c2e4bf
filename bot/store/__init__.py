"""Tables and queries. Rows hold JSON as text; what it means is the referee's business."""
