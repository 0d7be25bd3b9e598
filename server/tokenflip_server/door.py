from .gateway import Gateway


class Door(Gateway):
    attend = Gateway.serve
    keep_time = Gateway.heartbeat
