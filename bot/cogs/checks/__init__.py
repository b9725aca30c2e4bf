"""/check"""
