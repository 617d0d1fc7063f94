// A round of the numbers game over gRPC, with stubs from the protos.
//
//	../../scripts/stubs.sh --go-package example.com/play/stubs/go go
//	go mod tidy
//	go run . [GRPC_ADDRESS]
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	numdeckv1 "example.com/play/stubs/go"
)

const variant = "countdown"

func main() {
	address := "127.0.0.1:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	// Every grpc-go has these two calls. From 1.63 on, prefer grpc.NewClient.
	connection, err := grpc.Dial(address, grpc.WithInsecure())
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	if key := os.Getenv("NUMDECK_API_KEY"); key != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+key)
	}
	if err := play(ctx, numdeckv1.NewScoringServiceClient(connection)); err != nil {
		log.Fatal(err)
	}
}

func play(ctx context.Context, client numdeckv1.ScoringServiceClient) error {
	dealt, err := client.Deal(ctx, &numdeckv1.DealRequest{
		Variant: variant, Seed: "7b/week-3", ForPlayers: true,
	})
	if err != nil {
		return err
	}
	round := dealt.GetNumbersDeal()
	solved, err := client.SolveTarget(ctx, &numdeckv1.SolveTargetRequest{
		Variant: variant, Numbers: round.Numbers, Targets: round.Targets,
	})
	if err != nil {
		return err
	}
	hand := strings.Trim(fmt.Sprint(round.Numbers), "[]")
	for _, best := range solved.Solutions {
		fmt.Printf("%d from %s: %s, %d points\n", best.Target, hand, best.Expression, best.Points)
	}

	// A wrong request is an error that names the field.
	_, err = client.SolveTarget(ctx, &numdeckv1.SolveTargetRequest{
		Numbers: []int32{1}, Targets: []int32{0},
	})
	refusal := status.Convert(err)
	fmt.Printf("%s: %s\n", refusal.Code(), refusal.Message())
	return nil
}
