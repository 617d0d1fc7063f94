"""The yardstick for serving: grpcio with a handler that does nothing. Prints its port."""

from concurrent.futures import ThreadPoolExecutor

import grpc

if __name__ == "__main__":
    handler = grpc.unary_unary_rpc_method_handler(lambda request, context: b"")
    server = grpc.server(ThreadPoolExecutor(4))
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("Empty", {"Call": handler})]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    server.wait_for_termination()
