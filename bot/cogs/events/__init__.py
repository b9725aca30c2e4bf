"""/event"""
