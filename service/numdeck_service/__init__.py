"""The numdeck service: two maths card games behind gRPC, REST and a command line."""
