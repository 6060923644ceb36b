package egress

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"
	wire "sigs.k8s.io/apiserver-network-proxy/konnectivity-client/proto/client"
)

// A standIn is a Konnectivity server with its targets built in. Each greets, and then echo:1 echoes while brief:1 hangs up.
type standIn struct {
	wire.UnimplementedProxyServiceServer
	silent, closed chan struct{}
}

func (s standIn) Proxy(stream wire.ProxyService_ProxyServer) error {
	const id = 7
	data := func(text []byte) *wire.Packet {
		return &wire.Packet{Type: wire.PacketType_DATA, Payload: &wire.Packet_Data{Data: &wire.Data{ConnectID: id, Data: text}}}
	}
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	target, reply := first.GetDialRequest().GetAddress(), &wire.DialResponse{ConnectID: id, Random: first.GetDialRequest().GetRandom()}
	switch target {
	case "silent:1":
		close(s.silent)
		<-stream.Context().Done()
	case "absent:1":
		reply.Error = "No agent available"
	}
	err = errors.Join(
		stream.Send(&wire.Packet{Type: wire.PacketType_DIAL_RSP, Payload: &wire.Packet_DialResponse{DialResponse: reply}}),
		stream.Send(data([]byte("hello "))))
	for err == nil && target == "echo:1" {
		var packet *wire.Packet
		if packet, err = stream.Recv(); packet.GetCloseRequest().GetConnectID() == id {
			close(s.closed)
			break
		} else if packet.GetData().GetConnectID() == id {
			err = stream.Send(data(packet.GetData().GetData()))
		}
	}
	return errors.Join(err, stream.Send(&wire.Packet{Type: wire.PacketType_CLOSE_RSP}))
}

func TestKonnectivity(t *testing.T) {
	dir := t.TempDir()
	routes, err := Load(write(t, dir, "egress.yaml", header+"- {name: etcd, connection: {proxyProtocol: GRPC, transport: {uds: {udsName: s}}}}"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := routes.Etcd(t.Context(), "tcp", "echo:1"); !strings.Contains(fmt.Sprint(err), "through the proxy") {
		t.Errorf("without a proxy, dial = %v", err)
	}
	socket, err := net.Listen("unix", filepath.Join(dir, "s"))
	if err != nil {
		t.Fatal(err)
	}
	server, proxy := grpc.NewServer(), standIn{silent: make(chan struct{}), closed: make(chan struct{})}
	wire.RegisterProxyServiceServer(server, proxy)
	go func() { _ = server.Serve(socket) }()
	defer server.Stop()
	dial := func(target string) net.Conn {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel() // a tunnel outlives the context of its dial
		conn, err := routes.Etcd(ctx, "tcp", target)
		if err != nil {
			t.Fatal(err)
		}
		return conn
	}

	echo, sent := dial("echo:1"), bytes.Repeat([]byte(rand.Text()), 200_000) // more than one message of gRPC may hold
	go func() { _, _ = echo.Write(sent) }()
	got := make([]byte, len("hello ")+len(sent))
	if _, err := io.ReadFull(echo, got); err != nil || string(got) != "hello "+string(sent) {
		t.Errorf("the echo differs from what was sent: %v", err)
	}
	_ = echo.Close()
	<-proxy.closed

	if got, err := io.ReadAll(dial("brief:1")); err != nil || string(got) != "hello " {
		t.Errorf("from a target that hangs up, read %q, %v", got, err)
	}
	if _, err := routes.Etcd(t.Context(), "tcp", "absent:1"); !strings.Contains(fmt.Sprint(err), "No agent available") {
		t.Errorf("dial = %v, want the proxy's reason", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-proxy.silent; cancel() }()
	if _, err := routes.Etcd(ctx, "tcp", "silent:1"); !errors.Is(err, context.Canceled) {
		t.Errorf("dial = %v, want the context's error", err)
	}
}
