"""/tournament and /standings"""
